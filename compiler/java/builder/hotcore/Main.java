package hotcore;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The Java half of {@code hotcore build}: from a directory of classes to a dump of graphs and objects. */
public final class Main {
    /** The exit status when the program cannot be built. Standard output then says why. */
    private static final int REFUSED = 3;

    private static volatile boolean isFinished;

    private Main() {}

    /** Takes the directory of the program's classes, and the file to write. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        PrintStream out = System.out;
        System.setOut(new Console(false));
        System.setErr(new Console(true));
        Locale.setDefault(Locale.ROOT);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!isFinished) {
                out.println("a class initialiser called System.exit during the build");
                Runtime.getRuntime().halt(REFUSED);
            }
        }));
        int status = 0;
        try {
            Reachability reachable = new Reachability(new Program(Path.of(arguments[0])));
            Record program = new Exporter(reachable).program();
            try {
                Dump.write(reachable.heap, reachable.readsIdentityHashes(), program, Path.of(arguments[1]));
            } catch (IOException failure) {
                throw new Refusal("cannot write " + arguments[1] + ": " + failure.getMessage());
            }
            out.println(summary(reachable));
        } catch (Refusal | LinkFailure | HeapScanner.Refusal refusal) {
            out.println(refusal.getMessage());
            status = REFUSED;
        } finally {
            isFinished = true;
        }
        System.exit(status); // A class initialiser may have left a thread running.
    }

    /** Counts methods with code, inlined ones too. */
    private static String summary(Reachability reachable) {
        Set<ResolvedJavaMethod> taken = reachable.methods.values().stream().filter(Objects::nonNull)
                .flatMap(body -> body.methods.stream()).collect(Collectors.toSet());
        return taken.size() + " methods, " + taken.stream().filter(Graal::isJdk).count() + " of them the JDK's";
    }
}
