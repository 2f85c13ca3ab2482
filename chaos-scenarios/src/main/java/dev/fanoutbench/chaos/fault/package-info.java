/** Schedules faults, and gives them access to the system under test. */
@NullMarked
package dev.fanoutbench.chaos.fault;

import org.jspecify.annotations.NullMarked;
