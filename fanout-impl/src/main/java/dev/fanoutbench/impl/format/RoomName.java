package dev.fanoutbench.impl.format;

import java.util.regex.Pattern;

/** The rule for room names, which keeps them safe in Redis keys, URLs and logs. */
public final class RoomName {
  public static final String RULE = "a room name is 1 to 128 letters, digits and . _ : -";
  private static final Pattern VALID = Pattern.compile("[A-Za-z0-9._:-]{1,128}");

  private RoomName() {}

  public static boolean isValid(String name) {
    return VALID.matcher(name).matches();
  }

  public static String checked(String name) {
    if (!isValid(name)) {
      throw new IllegalArgumentException(RULE);
    }
    return name;
  }
}
