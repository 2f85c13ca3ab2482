/** Programs that load a node process and judge its speed or its memory. No build runs them. */
package dev.fanoutbench.benchmark;
