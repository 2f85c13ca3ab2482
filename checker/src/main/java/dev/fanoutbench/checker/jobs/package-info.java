/** Checks a history of jobs, and decides the fate of each job. */
@NullMarked
package dev.fanoutbench.checker.jobs;

import org.jspecify.annotations.NullMarked;
