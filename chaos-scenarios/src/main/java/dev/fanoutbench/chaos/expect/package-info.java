/** What a scenario expects of a run, and the verdicts. */
@NullMarked
package dev.fanoutbench.chaos.expect;

import org.jspecify.annotations.NullMarked;
