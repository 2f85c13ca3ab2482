/** SQL for the tables of finished jobs and of the outbox. */
@NullMarked
package dev.fanoutbench.workers.database;

import org.jspecify.annotations.NullMarked;
