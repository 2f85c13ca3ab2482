package dev.fanoutbench.infra.template;

import java.util.Map;

/** The placeholders of a {@link Template}. */
public final class Placeholders {
  public static final String NODE = "node";
  public static final String NODE_ID = "node_id";
  public static final String HOST = "host";
  public static final String PORT = "port";
  public static final String SECOND_PORT = "port2";
  public static final String REDIS_URL = "redis_url";
  public static final String REDIS_HOST = "redis_host";
  public static final String REDIS_PORT = "redis_port";
  public static final String DIR = "dir";
  public static final String MAXLEN = "maxlen";
  public static final String ROOM = "room";
  public static final String CLIENT = "client";
  public static final String TOKEN = "token";
  public static final String PAYLOAD = "payload";
  public static final String PAYLOAD_STRING = "payload_string";
  public static final String CURSOR = "cursor";

  /** Empty values for the placeholders that differ between clients, to find a URL's server. */
  public static final Map<String, String> NO_CLIENT = Map.of(ROOM, "", CLIENT, "", TOKEN, "");

  private Placeholders() {}
}
