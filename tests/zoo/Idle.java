/** Does nothing until the end of its input. */
public class Idle {
    public static void main(String[] args) throws java.io.IOException {
        System.out.println("READY");
        while (System.in.read() >= 0) { }
    }
}
