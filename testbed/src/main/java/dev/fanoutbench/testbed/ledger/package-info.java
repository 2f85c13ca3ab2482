/**
 * Internal. The checker: a pure function from what was scheduled, published and received to what
 * was lost, and why. It does no I/O and reads no clock; times are nanoseconds since the first
 * message was due.
 */
@NullMarked
package dev.fanoutbench.testbed.ledger;

import org.jspecify.annotations.NullMarked;
