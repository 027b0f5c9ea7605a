/** Rust can call each public static method. */
public final class App {
    public static void greet(String name) {
        System.out.print("Hello from SPARC {cpu}, ");
        System.out.print(name);
        System.out.println("!");
    }
}
