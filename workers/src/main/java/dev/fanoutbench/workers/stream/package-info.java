/** Internal. Entries, and the names and layouts that producers, workers and tools agree on. */
@NullMarked
package dev.fanoutbench.workers.stream;

import org.jspecify.annotations.NullMarked;
