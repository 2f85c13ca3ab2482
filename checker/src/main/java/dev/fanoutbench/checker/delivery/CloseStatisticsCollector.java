package dev.fanoutbench.checker.delivery;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.FailureLog;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.CloseStatistics.Role;
import dev.fanoutbench.checker.result.History.Closer;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts and groups the closes and refusals of a run, one subscriber or publisher at a time. */
final class CloseStatisticsCollector {
  /** The limit on explained groups, and separately on unexplained ones. */
  private static final int MAX_GROUPS = 100;

  /** Beyond this many unexplained groups, new ones are told apart by code and not by text. */
  private static final int MAX_GROUPS_BY_TEXT = 20;

  private static final int MAX_AGE_SAMPLES = 1000;
  private static final int MIN_REGULAR_CLOSES = 3;
  private static final double MIN_REGULAR_SHARE = 0.6;
  private static final long MIN_REGULAR_AGE_NANOS = MILLISECONDS.toNanos(200);
  private static final long MIN_AGE_TOLERANCE_NANOS = MILLISECONDS.toNanos(30);
  private static final Pattern NUMBER = Pattern.compile("\\p{XDigit}*\\d\\p{XDigit}*");
  private static final Pattern IDLE_TIMEOUT = Pattern.compile("(?i)\\bidle|inactiv|timed?.?out");

  /** The close codes by which a server objects to what it was sent. */
  private static final Set<Integer> PROTOCOL_ERROR_CODES = Set.of(1002, 1003, 1007, 1008, 1009);

  /** Identifies a group. Reasons that differ only in their numbers have the same key. */
  private record Key(Role role, CloseReason reason, @Nullable String fault) {}

  private final CloseAttribution attribution;
  private final Map<Key, Group> explained = new LinkedHashMap<>();
  private final Map<Key, Group> unexplained = new LinkedHashMap<>();
  private long owners;
  private long closed;
  private long closedUnexplained;
  private long refused;
  private long refusedUnexplained;

  CloseStatisticsCollector(CloseAttribution attribution) {
    this.attribution = attribution;
  }

  /** Adds all the failures of one subscriber, or of one {@link CloseAttribution#PUBLISHER}. */
  void add(int client, List<ConnectionFailure> failures) {
    Role role = client == CloseAttribution.PUBLISHER ? Role.PUBLISHER : Role.SUBSCRIBER;
    owners++;
    for (ConnectionFailure failure : failures) {
      String fault = attribution.faultOf(client, failure);
      long withoutFault = fault == null ? failure.count() : 0;
      if (failure.reason().isRefusal()) {
        refused += failure.count();
        refusedUnexplained += withoutFault;
      } else {
        closed += failure.count();
        closedUnexplained += withoutFault;
      }
      addToGroup(role, failure, fault);
    }
  }

  CloseStatistics statistics() {
    List<CloseStatistics.Group> groups = new ArrayList<>();
    unexplained.forEach((key, group) -> groups.add(group.toResult(key)));
    explained.forEach((key, group) -> groups.add(group.toResult(key)));
    groups.sort(
        comparing((CloseStatistics.Group group) -> group.fault() != null)
            .thenComparing(comparingLong(CloseStatistics.Group::count).reversed()));
    return new CloseStatistics(closed, closedUnexplained, refused, refusedUnexplained, groups);
  }

  private void addToGroup(Role role, ConnectionFailure failure, @Nullable String fault) {
    Map<Key, Group> groups = fault == null ? unexplained : explained;
    CloseReason shown = failure.reason();
    Key key = new Key(role, shown.withText(NUMBER.matcher(shown.text()).replaceAll("#")), fault);
    if (fault == null && groups.size() >= MAX_GROUPS_BY_TEXT && !groups.containsKey(key)) {
      shown = shown.withText(FailureLog.OTHER_REASONS);
      key = new Key(role, shown, null);
    }
    if (groups.size() < MAX_GROUPS && !groups.containsKey(key)) {
      groups.put(key, new Group(shown));
    }
    Group group = groups.get(key);
    if (group != null) {
      group.add(failure, owners);
    }
  }

  private static final class Group {
    private final CloseReason reason;
    private final List<ConnectionFailure> samples = new ArrayList<>();
    private long count;
    private long clients;
    private long lastOwner;
    private long fromNanos = Long.MAX_VALUE;
    private long toNanos = Long.MIN_VALUE;

    Group(CloseReason reason) {
      this.reason = reason;
    }

    void add(ConnectionFailure failure, long owner) {
      count += failure.count();
      clients += owner == lastOwner ? 0 : 1;
      lastOwner = owner;
      fromNanos = Math.min(fromNanos, failure.fromNanos());
      toNanos = Math.max(toNanos, failure.toNanos());
      if (samples.size() < MAX_AGE_SAMPLES) {
        samples.add(failure);
      }
    }

    CloseStatistics.Group toResult(Key key) {
      return new CloseStatistics.Group(
          key.role,
          reason.by(),
          reason.code(),
          reason.text(),
          key.fault,
          count,
          clients,
          LatencyPercentiles.millis(fromNanos),
          LatencyPercentiles.millis(toNanos),
          key.fault == null && !reason.isRefusal() ? suspicion() : null);
    }

    /** Returns why the harness's own client may have caused these closes, or null. */
    private @Nullable String suspicion() {
      if (reason.by() == Closer.CLIENT) {
        return "it closed these connections itself";
      }
      if (reason.by() == Closer.SERVER
          && (FaultScope.mentionsHeartbeat(reason) || IDLE_TIMEOUT.matcher(reason.text()).find())) {
        return "the server seems to expect a heartbeat that the client does not send or answer";
      }
      if (reason.code() != null && PROTOCOL_ERROR_CODES.contains(reason.code())) {
        return "the server objects to something that the client sent or left out";
      }
      return regularAge();
    }

    /**
     * Returns a warning if the connections close at a regular age, or null. Connections that open
     * and close together also have the same age, so the closes must be spread in time as well.
     */
    private @Nullable String regularAge() {
      long[] ages = samples.stream().mapToLong(ConnectionFailure::ageNanos).sorted().toArray();
      long median = ages[ages.length / 2];
      long tolerance = Math.max(median / 10, MIN_AGE_TOLERANCE_NANOS);
      LongSummaryStatistics times =
          samples.stream()
              .filter(each -> Math.abs(each.ageNanos() - median) <= tolerance)
              .mapToLong(ConnectionFailure::fromNanos)
              .summaryStatistics();
      boolean regular =
          median >= MIN_REGULAR_AGE_NANOS
              && times.getCount() >= Math.max(MIN_REGULAR_CLOSES, MIN_REGULAR_SHARE * ages.length)
              && times.getMax() - times.getMin() > Math.max(median / 2, 2 * tolerance);
      return regular
          ? String.format(
              Locale.ROOT,
              "connections end at a regular age of about %.1f s, as when a server expects a heartbeat or a login",
              median / 1e9)
          : null;
    }
  }
}
