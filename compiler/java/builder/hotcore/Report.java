package hotcore;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The places that lie outside the subset, and what the build says of them. */
final class Report {
    /** Whether to name each such place in a library, and each class that is initialised at run time. */
    static final boolean EXPLAINS = Boolean.getBoolean("hotcore.explain");

    /** By method and instruction, so that an inlined copy does not count again. */
    private final Map<List<Object>, String> refused = new LinkedHashMap<>();
    private final Map<List<Object>, String> deferred = new LinkedHashMap<>();

    /** Whether the program's own code may fail, since only methods that nobody asked for are left. */
    private static boolean isLenient;

    /** Whether the program is refused if this method leaves the subset. */
    static boolean refuses(ResolvedJavaMethod method) {
        return !isLenient && Graal.isOwn(method);
    }

    void add(String reason, Trail trail) {
        List<Object> place = List.of(trail.position.getMethod(), trail.position.getBCI());
        boolean isRefused = refuses(trail.position.getMethod());
        boolean isShown = trail.isOwn() || EXPLAINS;
        if ((isRefused ? refused : deferred).putIfAbsent(place, isShown ? reason + trail : reason) == null
                && isShown && !isRefused) {
            System.err.println((trail.isOwn() ? "warning: main never gets here, and a call that does throws: " : "")
                    + reason + trail);
        }
    }

    /** Refuses the program if any of its own code so far lies outside the subset. */
    void closeRequired() {
        // One line may name a missing class several times.
        List<String> places = refused.values().stream().distinct().collect(Collectors.toList());
        if (places.size() == 1) {
            throw new Refusal(places.get(0));
        } else if (places.size() > 1) {
            throw new Refusal("the program leaves the subset in " + places.size() + " places\n"
                    + String.join("\n", places));
        }
        isLenient = true;
    }

    /** Counts methods with code, inlined ones too. */
    String summary(Map<ResolvedJavaMethod, Body> methods) {
        Set<ResolvedJavaMethod> taken = methods.values().stream().filter(Objects::nonNull)
                .flatMap(body -> body.methods.stream()).collect(Collectors.toSet());
        String count = taken.size() + (taken.size() == 1 ? " method, " : " methods, ")
                + taken.stream().filter(Graal::isJdk).count() + " of them the JDK's";
        return deferred.isEmpty() ? count : count + "\n" + deferred.size() + (deferred.size() == 1
                ? " call outside the subset throws an Error if it ever runs; --explain names it"
                : " calls outside the subset throw an Error if they ever run; --explain names them");
    }
}
