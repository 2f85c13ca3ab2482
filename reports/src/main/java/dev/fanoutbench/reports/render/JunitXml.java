package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.page.GatePage;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.GateResult;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.view.Phrases;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * Renders {@code junit.xml}: a test case for each run's validity and for each expectation, or for
 * each check of a gate.
 */
final class JunitXml {
  private static final String ERROR = "error";
  private static final String SKIPPED = "skipped";
  private static final String FAILURE = "failure";

  /** A test case. {@code problem} names the XML element for its failure, and is empty on a pass. */
  private record Case(String group, String name, String problem, String message) {}

  private JunitXml() {}

  static String of(ScenarioResult result) throws IOException {
    try {
      return write(result.name(), result.gate() == null ? cases(result) : cases(result.gate()));
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
  }

  private static List<Case> cases(GateResult gate) {
    List<Case> cases = new ArrayList<>();
    String warningsAndAdvice =
        String.join(" ", Stream.concat(gate.warnings().stream(), gate.advice().stream()).toList());
    cases.add(
        new Case(
            "gate",
            "can tell",
            gate.decision() == GateResult.Decision.UNDECIDED ? ERROR : "",
            warningsAndAdvice));
    for (GateResult.Check check : gate.checks()) {
      String problem =
          switch (check.decision()) {
            case PASSED -> "";
            case REGRESSED -> FAILURE;
            case UNDECIDED -> SKIPPED;
          };
      cases.add(new Case("gate", check.figure().name(), problem, GatePage.finding(check)));
    }
    return cases;
  }

  private static List<Case> cases(ScenarioResult result) {
    List<Case> cases = new ArrayList<>();
    for (RunResult run : result.runs()) {
      String group = result.name() + "." + result.label(run);
      cases.add(
          new Case(group, "is valid", run.valid() ? "" : ERROR, String.join("; ", run.warnings())));
      for (ExpectationResult each : run.expectations()) {
        cases.add(
            new Case(
                group,
                each.expectation(),
                each.held() ? "" : FAILURE,
                "measured " + each.measured()));
      }
    }
    if (result.runs().size() < result.planned()) {
      cases.add(new Case(result.name(), "every run finished", ERROR, "some runs did not finish"));
    }
    return cases;
  }

  private static String write(String suite, List<Case> cases) throws XMLStreamException {
    StringWriter text = new StringWriter();
    XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", Phrases.printable(suite));
    xml.writeAttribute("tests", Integer.toString(cases.size()));
    for (String problem : List.of(FAILURE, ERROR)) {
      long count = cases.stream().filter(each -> each.problem.equals(problem)).count();
      xml.writeAttribute(problem + "s", Long.toString(count));
    }
    for (Case each : cases) {
      xml.writeCharacters("\n  ");
      xml.writeStartElement("testcase");
      xml.writeAttribute("classname", Phrases.printable(each.group));
      xml.writeAttribute("name", Phrases.printable(each.name));
      if (!each.problem.isEmpty()) {
        xml.writeEmptyElement(each.problem);
        xml.writeAttribute("message", Phrases.printable(each.message));
      }
      xml.writeEndElement();
    }
    xml.writeCharacters("\n");
    xml.writeEndDocument();
    return text + "\n";
  }
}
