package hotcore;

import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.graph.NodeSourcePosition;

/** A place in the program, with a chain of calls that leads there from an entry. */
final class Trail {
    /** Null for a step that is no call. */
    final NodeSourcePosition position;

    private final String step;
    private final Trail caller;

    /** {@code caller} is null in an entry. */
    Trail(NodeSourcePosition position, Trail caller) {
        this(position, "", caller);
    }

    private Trail(NodeSourcePosition position, String step, Trail caller) {
        this.position = position;
        this.step = step;
        this.caller = caller;
    }

    /**
     * What leads to a method of {@code type}, given a call that fits and a place where such an object is made. Where
     * a library could make the call too, or a lambda gets it, nobody knows which call gets to which object. The chain
     * then goes on from where the object is made.
     */
    static Trail through(Class<?> receiver, Trail call, Class<?> type, Trail maker) {
        boolean isDirect = !Generated.is(type) && (receiver == type || ClassPath.isOwn(receiver));
        if (maker == null || isDirect) {
            return call;
        } else if (ClassState.class.isAssignableFrom(type)) {
            return maker;
        }
        String name = Generated.is(type) ? "lambda" : type.getTypeName();
        return new Trail(null, "\n    called on the " + name + " that is made", maker);
    }

    static String line(ResolvedJavaMethod method, int bci) {
        return Graal.isUnseen(method) ? "" : "\n    at " + Graal.frame(method, bci);
    }

    boolean isOwn() {
        return position != null && Graal.isOwn(position.getMethod());
    }

    /** A line for each frame, each after a line break. */
    @Override
    public String toString() {
        StringBuilder lines = new StringBuilder();
        for (Trail trail = this; trail != null; trail = trail.caller) {
            lines.append(trail.step);
            for (NodeSourcePosition at = trail.position; at != null; at = at.getCaller()) {
                lines.append(line(at.getMethod(), at.getBCI()));
            }
        }
        return lines.toString();
    }
}
