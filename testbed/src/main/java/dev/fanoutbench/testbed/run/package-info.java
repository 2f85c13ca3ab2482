/** What all parts of one run share: its schedule, its clock and its warnings. */
@NullMarked
package dev.fanoutbench.testbed.run;

import org.jspecify.annotations.NullMarked;
