/** The worker's command line. */
@NullMarked
package dev.fanoutbench.workers.command;

import org.jspecify.annotations.NullMarked;
