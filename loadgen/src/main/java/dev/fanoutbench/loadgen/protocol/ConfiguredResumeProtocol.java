package dev.fanoutbench.loadgen.protocol;

/** A protocol with no cursor of its own, which resumes as a target file's {@code resume} says. */
interface ConfiguredResumeProtocol extends Protocol {
  MessageReader messages();

  @Override
  default boolean requiresCursors() {
    return messages().cursor().isPresent();
  }
}
