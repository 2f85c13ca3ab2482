/** Starts child processes, keeps their logs, and makes sure that none outlives this JVM. */
@NullMarked
package dev.fanoutbench.infra.process;

import org.jspecify.annotations.NullMarked;
