/** What all command lines share: option parsing, error output and shutdown on a signal. */
@NullMarked
package dev.fanoutbench.support.command;

import org.jspecify.annotations.NullMarked;
