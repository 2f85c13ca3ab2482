package dev.fanoutbench.testbed.jobs;

import dev.fanoutbench.testbed.ledger.JobEvidence.JobId;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.load.Pacer;
import dev.fanoutbench.workers.process.Poison;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The line that asks the producer for each job: its key, a space and its data. */
public final class JobTexts implements Pacer.Texts {
  private final Set<JobId> poisoned = new HashSet<>();
  private final String data;
  private final String poison;

  /** So many jobs are poison, each in the middle of an equal share of those after warm-up. */
  public JobTexts(Schedule schedule, Duration warmup, int payloadBytes, int poisonJobs) {
    data = ".".repeat(payloadBytes);
    poison = Poison.MARK + data.substring(Poison.MARK.length());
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

  @Override
  public String of(int entity, int sequence) {
    return JobKeys.of(entity, sequence)
        + " "
        + (poisoned.contains(new JobId(entity, sequence)) ? poison : data);
  }
}
