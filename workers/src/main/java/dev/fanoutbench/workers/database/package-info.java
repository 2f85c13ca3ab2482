/**
 * Internal. JDBC: transactions on any database, and the SQLite files of the command and the
 * scenarios.
 */
@NullMarked
package dev.fanoutbench.workers.database;

import org.jspecify.annotations.NullMarked;
