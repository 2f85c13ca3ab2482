/** The payload of a test message, which carries the message's identity and check letters. */
@NullMarked
package dev.fanoutbench.testbed.payload;

import org.jspecify.annotations.NullMarked;
