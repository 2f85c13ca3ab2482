package example;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.springframework.core.task.TaskExecutor;
import org.springframework.messaging.simp.SimpMessageHeaderAccessor;
import org.springframework.messaging.support.MessageHandlingRunnable;

/**
 * Sends each session's frames on one thread, which keeps their order. Spring's own {@code
 * setPreservePublishOrder} covers only the broker's frames, and can close a session with 1002 if
 * the application sends it a frame at the same moment.
 */
final class SessionOrderExecutor implements TaskExecutor {
  private static final int THREADS = 8;

  private final List<Executor> threads =
      Stream.<Executor>generate(Executors::newSingleThreadExecutor).limit(THREADS).toList();

  @Override
  public void execute(Runnable task) {
    String session =
        task instanceof MessageHandlingRunnable sending
            ? SimpMessageHeaderAccessor.getSessionId(sending.getMessage().getHeaders())
            : null;
    threads.get(Math.floorMod(Objects.hashCode(session), THREADS)).execute(task);
  }
}
