/** The history of a run: what publishers and clients observed, and which faults happened. */
@NullMarked
package dev.fanoutbench.checker.history;

import org.jspecify.annotations.NullMarked;
