/** Internal. Threads, and the text forms of names, durations and sizes, for every module. */
@NullMarked
package dev.fanoutbench.impl.support;

import org.jspecify.annotations.NullMarked;
