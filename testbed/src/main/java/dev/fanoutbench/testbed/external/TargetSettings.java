package dev.fanoutbench.testbed.external;

import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.infra.template.Template;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLContext;

/**
 * The settings of a target file that are needed to start, stop and watch its nodes.
 *
 * @param folder the working folder of the target's commands
 * @param ready a URL that answers 2xx once a node serves; without it, an open port decides
 * @param quiet how long a node may delay a message and still deliver it
 * @param secrets the values to mask in logs and messages
 * @param streamOf gives the key of the stream that holds a room's messages, if there is one
 */
public record TargetSettings(
    Path folder,
    Optional<Template> ready,
    Duration readyTimeout,
    Duration stopTimeout,
    Duration quiet,
    Optional<SSLContext> tls,
    SecretMasker secrets,
    Function<String, Optional<String>> streamOf) {}
