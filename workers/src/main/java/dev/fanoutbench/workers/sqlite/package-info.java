/** The SQLite files in which the worker command and a scenario's producer record their work. */
@NullMarked
package dev.fanoutbench.workers.sqlite;

import org.jspecify.annotations.NullMarked;
