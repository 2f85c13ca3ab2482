/** What clients, publishers and operators can rely on, tested from outside the node. */
package dev.fanoutbench.contract;
