/** Reads jobs, passes them to the handler, and acknowledges, reclaims or dead-letters them. */
@NullMarked
package dev.fanoutbench.workers.consume;

import org.jspecify.annotations.NullMarked;
