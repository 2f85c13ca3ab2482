/** The entries, keys and state of a job stream. */
@NullMarked
package dev.fanoutbench.workers.stream;

import org.jspecify.annotations.NullMarked;
