package dev.fanoutbench.testbed.jobs;

import dev.fanoutbench.checker.jobs.JobHistory.JobId;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.workers.command.PoisonMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Builds the request line that the producer gets for each job: its key, a space and its data. */
public final class JobRequests {
  private final Set<JobId> poisoned = new HashSet<>();
  private final String data;
  private final String poison;

  /** Spreads {@code poisonJobs} poison jobs evenly over the jobs that are due after warm-up. */
  public JobRequests(Schedule schedule, Duration warmup, int payloadBytes, int poisonJobs) {
    data = ".".repeat(payloadBytes);
    poison = PoisonMode.DATA_PREFIX + data.substring(PoisonMode.DATA_PREFIX.length());
    List<JobId> jobs = new ArrayList<>();
    schedule.forEach(
        (entity, sequence) -> {
          if (poisonJobs > 0 && schedule.dueNanos(entity, sequence) >= warmup.toNanos()) {
            jobs.add(new JobId(entity, sequence));
          }
        });
    for (long i = 0; i < poisonJobs && !jobs.isEmpty(); i++) {
      poisoned.add(jobs.get((int) ((2 * i + 1) * jobs.size() / (2L * poisonJobs))));
    }
  }

  public String of(int entity, int sequence) {
    return JobIdCodec.of(entity, sequence)
        + " "
        + (poisoned.contains(new JobId(entity, sequence)) ? poison : data);
  }
}
