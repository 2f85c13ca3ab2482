package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.checker.history.RetentionSnapshot;
import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.loadgen.client.ClientControl;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.FleetNode;
import dev.fanoutbench.testbed.run.RunContext;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The parts of the running system that faults can act on.
 *
 * @param snapshot reads the streams' current content
 * @param clients empty in a run of jobs
 * @param producer present only in a run of jobs
 */
public record SystemUnderTest(
    Fleet fleet,
    RunNetwork network,
    RedisDeployment redis,
    RunContext run,
    RedisKeyFinder keys,
    IneffectiveFaultDetector ineffective,
    Supplier<RetentionSnapshot> snapshot,
    Optional<ClientControl> clients,
    Optional<FleetNode> producer) {}
