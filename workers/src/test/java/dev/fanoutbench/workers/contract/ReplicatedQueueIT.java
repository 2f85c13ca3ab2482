package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Outbox;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Relay;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.database.Sql;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With replicas, a job counts as sent only once a replica has it. */
class ReplicatedQueueIT extends DatabaseFixture {
  private RedisServer useOwnRedisWithReplica() throws Exception {
    redis = closing(TestRedis.start(Map.of()));
    return closing(redis.startReplica());
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAM", "WAKE_UP"})
  void aProducerFailsWhileTheReplicaGetsNothing(Transport transport) throws Exception {
    RedisServer replica = useOwnRedisWithReplica();
    Producer producer = closing(Producer.connect(queue().withTransport(transport).withReplicas(1)));

    producer.send(new NewJob("a", "e", "x"));
    replica.setReplicating(false);

    assertThat(replica.call("XLEN", key).number()).isEqualTo(1);
    assertThatThrownBy(() -> producer.send(new NewJob("b", "e", "x")))
        .hasMessageContaining("too few replicas have confirmed: 0 of 1");
  }

  @Test
  void aRelayKeepsARowUntilTheReplicaHasItsJob() throws Exception {
    RedisServer replica = useOwnRedisWithReplica();
    open(DatabaseEngine.SQLITE);
    JobQueue queue = queue().withReplicas(1);
    Outbox outbox = Outbox.open(database, queue);
    replica.setReplicating(false);
    Sql.transaction(database, transaction -> outbox.add(transaction, new NewJob("a", "e", "x")));

    closing(Relay.start(outbox, closing(Producer.connect(queue)), problems::add));

    eventually().until(() -> problems.toString().contains("too few replicas"));
    assertThat(redis.call("XLEN", key).number()).isZero();
    replica.setReplicating(true);
    eventually().ignoreExceptions().until(() -> replica.call("XLEN", key).number() >= 1);
  }

  @Test
  void pubSubCannotBeConfirmed() {
    assertThatThrownBy(() -> queue().withReplicas(1).withTransport(Transport.PUBSUB))
        .hasMessageContaining("stores no job");
  }
}
