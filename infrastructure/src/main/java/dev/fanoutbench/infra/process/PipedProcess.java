package dev.fanoutbench.infra.process;

import java.io.InputStream;
import java.io.OutputStream;

/** A child process, with the harness's ends of its standard input and standard output. */
public record PipedProcess(ChildProcess process, OutputStream input, InputStream output) {}
