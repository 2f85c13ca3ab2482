package dev.fanoutbench.support.command;

import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The picocli setup that all commands share: converters, and one-line errors with exit code 2. */
public final class CommandLines {
  public static final int BAD_INPUT = 2;

  /** Matches a possible password in a URL, since picocli quotes unmatched arguments in errors. */
  private static final Pattern SECRET =
      Pattern.compile("(?<=://)\\S*(?=@)|(?<=Password=)[^&#'\\s]*");

  private CommandLines() {}

  public static CommandLine of(Object command) {
    return configure(new CommandLine(command));
  }

  /** Sets up a program that already has all its subcommands. */
  @SuppressWarnings("unchecked") // Each enum type is only known at run time.
  public static CommandLine configure(CommandLine program) {
    enumsOf(program).distinct().forEach(type -> readByName(program, type.asSubclass(Enum.class)));
    return program
        .setExpandAtFiles(false)
        .registerConverter(Duration.class, converter(Units::duration))
        .setParameterExceptionHandler(CommandLines::explain)
        .setExecutionExceptionHandler(
            (failure, line, parsed) -> {
              if (failure instanceof IllegalArgumentException || failure instanceof IOException) {
                return fail(line, String.valueOf(failure.getMessage()));
              }
              throw failure;
            });
  }

  /** Returns the enum types of the options of a command and of its subcommands. */
  private static Stream<Class<?>> enumsOf(CommandLine command) {
    return Stream.concat(
        command.getCommandSpec().args().stream()
            .flatMap(option -> Stream.of(option.auxiliaryTypes()))
            .filter(Class::isEnum),
        command.getSubcommands().values().stream().flatMap(CommandLines::enumsOf));
  }

  private static <E extends Enum<E>> void readByName(CommandLine program, Class<E> type) {
    program.registerConverter(type, converter(name -> EnumNames.parse(type, name)));
  }

  public static String withoutSecrets(String text) {
    return SECRET.matcher(text).replaceAll("***");
  }

  private static int explain(ParameterException error, String[] arguments) {
    CommandLine line = error.getCommandLine();
    List<String> suggestions =
        error instanceof UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions()
            : List.of();
    String help = "see " + line.getCommandSpec().qualifiedName() + " --help";
    return fail(
        line,
        error.getMessage()
            + "; "
            + (suggestions.isEmpty()
                ? help
                : "did you mean " + String.join(" or ", suggestions) + "?"));
  }

  private static int fail(CommandLine line, String message) {
    line.getErr().println("fanout-bench: " + withoutSecrets(message));
    return BAD_INPUT;
  }

  /** Adapts a parser that throws IllegalArgumentException on bad input to a picocli converter. */
  public static <T> ITypeConverter<T> converter(Function<String, T> parse) {
    return text -> {
      try {
        return parse.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }
}
