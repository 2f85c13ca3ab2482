/**
 * Checks a history of fan-out: counts each client's lost, duplicated and reordered messages, and
 * finds the causes. Start at {@link dev.fanoutbench.checker.delivery.CheckResult#check}.
 */
@NullMarked
package dev.fanoutbench.checker.delivery;

import org.jspecify.annotations.NullMarked;
