package dev.fanoutbench.impl.process;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.impl.api.Route;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.support.Names;
import dev.fanoutbench.impl.support.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** What every command line of the program shares: value forms, and one-line errors with exit 2. */
public final class Commands {
  public static final int BAD_INPUT = 2;

  /** Whatever may be a password in a URL, which picocli quotes when it meets a stray argument. */
  private static final Pattern SECRET =
      Pattern.compile("(?<=://)\\S*(?=@)|(?<=Password=)[^&#'\\s]*");

  private Commands() {}

  public static CommandLine of(Object command) {
    CommandLine program = new CommandLine(command);
    addChoice(program, Strategy.class);
    addChoice(program, Driver.class);
    addChoice(program, Sockets.class);
    addChoice(program, Retry.class);
    return program
        .setExpandAtFiles(false)
        .registerConverter(Route.class, converter(Route::parse))
        .registerConverter(Duration.class, converter(Units::duration))
        .setParameterExceptionHandler(Commands::explain)
        .setExecutionExceptionHandler(
            (failure, line, parsed) -> {
              if (failure instanceof IllegalArgumentException || failure instanceof IOException) {
                return fail(line, String.valueOf(failure.getMessage()));
              }
              throw failure;
            });
  }

  /** Has options of an enum read by the names that users write. */
  public static <E extends Enum<E>> void addChoice(CommandLine program, Class<E> type) {
    program.registerConverter(type, converter(name -> Names.parse(type, name)));
  }

  public static String withoutSecrets(String text) {
    return SECRET.matcher(text).replaceAll("***");
  }

  private static int explain(ParameterException mistake, String[] arguments) {
    CommandLine line = mistake.getCommandLine();
    List<String> near =
        mistake instanceof UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions()
            : List.of();
    String help = "see " + line.getCommandSpec().qualifiedName() + " --help";
    return fail(
        line,
        mistake.getMessage()
            + "; "
            + (near.isEmpty() ? help : "did you mean " + String.join(" or ", near) + "?"));
  }

  private static int fail(CommandLine line, String message) {
    line.getErr().println("fanout-bench: " + withoutSecrets(message));
    return BAD_INPUT;
  }

  private static <T> ITypeConverter<T> converter(Function<String, T> parse) {
    return text -> {
      try {
        return parse.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }
}
