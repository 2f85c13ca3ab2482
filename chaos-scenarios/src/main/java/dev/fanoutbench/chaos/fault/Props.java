package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.ledger.Census;
import dev.fanoutbench.testbed.load.Audience;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.redis.Deployment;
import java.util.function.Supplier;

/**
 * The running system, as far as faults can reach it.
 *
 * @param census reads the streams
 */
public record Props(
    Fleet fleet,
    Network network,
    Deployment redis,
    Audience audience,
    Venue venue,
    Supplier<Census> census) {}
