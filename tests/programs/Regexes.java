import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Scanner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Regular expressions, compiled during the build and on the target, and Unicode's tables behind them. */
public class Regexes {
    public static void main(String[] args) {
        System.out.println(Arrays.toString(" a  b ".split("\\s+")) + Arrays.toString("a1b22c".split("\\d+", 2)));
        System.out.println("a1b22".replaceAll("(\\d+)", "<$1>") + "aaa".replaceFirst("a", "b") + "ab".matches(".b"));
        System.out.println(Arrays.toString("abc".split("")) + Pattern.compile("").matcher("").matches());
        String text = "Ab αβ Жж e\u0301 😀 12";
        for (String regex : new String[] {"\\p{IsGreek}+", "\\p{InCyrillic}+", "\\p{Lu}\\p{Ll}", "(?iu)жЖ", "e\\X",
            "\\b{g}e.", "(?<=\\s)\\d++", "\\x{1F600}"}) {
            Matcher matcher = Pattern.compile(regex).matcher(text);
            System.out.println(matcher.find() ? matcher.start() + matcher.group() : "none");
        }
        System.out.println(Pattern.compile("é", Pattern.CANON_EQ).matcher(text).find());
        try {
            "a".matches("(a");
        } catch (PatternSyntaxException unclosed) {
            System.out.println(unclosed.getMessage());
        }
        for (Normalizer.Form form : Normalizer.Form.values()) {
            System.out.println(Normalizer.normalize("ﬁé\u0323한", form));
        }
        Scanner scanner = new Scanner("1.234 -2,5 word\nrest").useLocale(Locale.GERMANY);
        System.out.println(scanner.nextInt() + " " + scanner.nextDouble() + scanner.hasNextInt() + scanner.next());
    }
}
