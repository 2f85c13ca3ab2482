package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.Node;
import dev.fanoutbench.testbed.ledger.Census;
import dev.fanoutbench.testbed.load.Clients;
import dev.fanoutbench.testbed.load.Course;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.redis.Deployment;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The running system, as far as faults can reach it.
 *
 * @param census reads the streams
 * @param clients none in a run of jobs
 * @param producer only in a run of jobs
 */
public record Props(
    Fleet fleet,
    Network network,
    Deployment redis,
    Course course,
    RedisKeys redisKeys,
    Misses misses,
    Supplier<Census> census,
    Optional<Clients> clients,
    Optional<Node> producer) {}
