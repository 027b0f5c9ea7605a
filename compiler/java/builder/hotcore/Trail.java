package hotcore;

import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.graph.NodeSourcePosition;

/** A place in the program, with a chain of calls that leads there from an entry. */
final class Trail {
    private final NodeSourcePosition position;
    private final Trail caller;

    /** {@code caller} is null in an entry. */
    Trail(NodeSourcePosition position, Trail caller) {
        this.position = position;
        this.caller = caller;
    }

    /** A reason that lies within the JDK is led by the method that the program itself calls. */
    Refusal refuse(String reason) {
        StringBuilder frames = new StringBuilder();
        ResolvedJavaMethod called = null;
        boolean inLibrary = true;
        for (Trail trail = this; trail != null; trail = trail.caller) {
            for (NodeSourcePosition at = trail.position; at != null; at = at.getCaller()) {
                frames.append("\n    at ").append(Graal.frame(at.getMethod(), at.getBCI()));
                inLibrary &= Graal.isJdk(at.getMethod()) || Graal.isOurs(at.getMethod());
                called = inLibrary && Graal.isJdk(at.getMethod()) ? at.getMethod() : called;
            }
        }
        String lead = called == null ? "" : called.format("%H.%n") + " cannot run in an image: ";
        return new Refusal(lead + reason + frames);
    }
}
