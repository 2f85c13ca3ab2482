package dev.fanoutbench.infra.network;

import io.netty.channel.ChannelPipeline;

/**
 * Adds Netty handlers to each connection of a {@link TcpProxy}, between the socket and the proxy.
 * Called on the proxy's thread.
 */
interface ProxyHandlers {
  ProxyHandlers NONE = new ProxyHandlers() {};

  default void addToClientSide(ChannelPipeline pipeline) {}

  default void addToServerSide(ChannelPipeline pipeline) {}
}
