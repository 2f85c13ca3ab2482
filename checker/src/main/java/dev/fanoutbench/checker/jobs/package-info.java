/** Checks a history of jobs: decides what became of each job. */
@NullMarked
package dev.fanoutbench.checker.jobs;

import org.jspecify.annotations.NullMarked;
