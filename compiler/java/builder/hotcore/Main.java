package hotcore;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Java half of {@code hotcore build}: from classes to a dump of graphs and objects. */
public final class Main {
    /** The exit status when the program cannot be built. Standard output then says why. */
    private static final int REFUSED = 3;

    private Main() {}

    /** Takes the file to write, the class path, whether that starts with the program's sources, and any entries. */
    public static void main(String[] arguments) {
        try {
            List<Path> path = Stream.of(arguments[1].split(File.pathSeparator)).map(Path::of)
                    .collect(Collectors.toList());
            List<String> entries = List.of(arguments).subList(3, arguments.length);
            ResourceSubstitutions.Host.reader = Resources::read;
            Report report = new Report();
            Reachability reachable =
                    new Reachability(new Program(path, Boolean.parseBoolean(arguments[2]), entries), report);
            Dump.write(reachable.heap, new Exporter(reachable).program(), Path.of(arguments[0]));
            System.out.println(report.summary(reachable.methods));
        } catch (IOException failure) {
            refuse("cannot write " + arguments[0] + ": " + failure.getMessage());
        } catch (Refusal refusal) {
            refuse(refusal.getMessage());
        }
    }

    private static void refuse(String reason) {
        System.out.println(reason);
        System.exit(REFUSED);
    }
}
