/** JMH benchmarks, one class per question, and the code that runs and reports them. */
@NullMarked
package dev.fanoutbench.bench;

import org.jspecify.annotations.NullMarked;
