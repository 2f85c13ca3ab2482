/** TCP proxies that balance, delay, throttle, black-hole or reset connections. */
@NullMarked
package dev.fanoutbench.infra.network;

import org.jspecify.annotations.NullMarked;
