package hotcore;

import java.lang.reflect.Method;
import java.text.BreakIterator;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** The data behind the changes of case that depend on a letter's neighbours. */
final class CasingSubstitutions {
    private static final String CASING = "java.lang.ConditionalSpecialCasing";
    private static final int CLASS_BITS = Byte.SIZE;
    private static final int CLASS_MASK = (1 << CLASS_BITS) - 1;

    private static final class Words {
        static final BreakIterator RULES = wordRules();
    }

    private static final class Marks {
        /** Each holds the first code point of a run, and below that the run's combining class. */
        static final int[] RUNS;

        static {
            try {
                RUNS = runs();
            } catch (ReflectiveOperationException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }

    private CasingSubstitutions() {}

    @Substitute(value = "java.text.BreakIterator", within = CASING)
    static BreakIterator getWordInstance(Locale locale) {
        return locale.getLanguage().equals("th") ? thaiWords(locale) : (BreakIterator) Words.RULES.clone();
    }

    private static BreakIterator thaiWords(Locale locale) {
        return BreakIterator.getWordInstance(locale);
    }

    /** This table is far smaller than the normaliser. */
    @Substitute(value = "sun.text.Normalizer", within = CASING)
    static int getCombiningClass(int codePoint) {
        int index = Arrays.binarySearch(Marks.RUNS, codePoint << CLASS_BITS | CLASS_MASK);
        return Marks.RUNS[index < 0 ? -index - 2 : index] & CLASS_MASK;
    }

    @OnHost
    private static BreakIterator wordRules() {
        return BreakIterator.getWordInstance(Locale.ROOT);
    }

    /** Only the first two planes have combining marks. */
    @OnHost
    private static int[] runs() throws ReflectiveOperationException {
        // javac warns of any use of this class by name.
        Method classOf = Class.forName("sun.text.Normalizer").getMethod("getCombiningClass", int.class);
        IntStream.Builder runs = IntStream.builder();
        for (int at = 0, last = -1; at < 2 * Character.MIN_SUPPLEMENTARY_CODE_POINT; at++) {
            int kind = (int) classOf.invoke(null, at);
            if (kind != last) {
                runs.add(at << CLASS_BITS | kind);
            }
            last = kind;
        }
        return runs.build().toArray();
    }
}
