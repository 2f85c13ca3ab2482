/**
 * Internal. The load generator: clients, publishers and the open-loop schedule that drives them.
 */
@NullMarked
package dev.fanoutbench.testbed.load;

import org.jspecify.annotations.NullMarked;
