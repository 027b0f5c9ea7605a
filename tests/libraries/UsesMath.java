import org.apache.commons.math3.analysis.UnivariateFunction;
import org.apache.commons.math3.analysis.integration.SimpsonIntegrator;
import org.apache.commons.math3.analysis.interpolation.SplineInterpolator;
import org.apache.commons.math3.analysis.solvers.*;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.distribution.*;
import org.apache.commons.math3.fitting.*;
import org.apache.commons.math3.fraction.BigFraction;
import org.apache.commons.math3.geometry.euclidean.threed.*;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.optim.PointValuePair;
import org.apache.commons.math3.optim.linear.*;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.primes.Primes;
import org.apache.commons.math3.random.*;
import org.apache.commons.math3.stat.correlation.PearsonsCorrelation;
import org.apache.commons.math3.stat.descriptive.*;
import org.apache.commons.math3.stat.inference.TTest;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.apache.commons.math3.transform.*;
import org.apache.commons.math3.util.*;

/** Apache Commons Math 3. */
public class UsesMath {
    private static final double[] XS = {1, 2, 3, 4, 5, 6, 7, 8};
    private static final double[] YS = {2.1, 3.9, 6.2, 7.8, 10.5, 11.7, 14.4, 15.8};

    public static void main(String[] arguments) {
        algebra();
        statistics();
        distributions();
        functions();
        solvers();
        errors();
    }

    static void algebra() {
        RealMatrix matrix = MatrixUtils.createRealMatrix(new double[][] {{4, 1, 2}, {1, 5, 3}, {2, 3, 6}});
        LUDecomposition lu = new LUDecomposition(matrix);
        Print.values(lu.getDeterminant(), lu.getSolver().solve(new ArrayRealVector(XS, 0, 3)).toArray());
        Print.values((Object) MatrixUtils.inverse(matrix).multiply(matrix.power(2)).getData());
        Print.values(new QRDecomposition(matrix).getR().getData(), new CholeskyDecomposition(matrix).getL().getData());
        Print.values(new EigenDecomposition(matrix).getRealEigenvalues());
        Print.values(new SingularValueDecomposition(matrix).getSingularValues());
        Print.values(matrix, matrix.getRowVector(1).unitVector());
    }

    static void statistics() {
        DescriptiveStatistics all = new DescriptiveStatistics(YS);
        Print.values(all.getMean(), all.getStandardDeviation(), all.getSkewness(), all.getPercentile(90));
        SummaryStatistics summary = new SummaryStatistics();
        SimpleRegression line = new SimpleRegression();
        for (int at = 0; at < XS.length; at++) {
            summary.addValue(YS[at]);
            line.addData(XS[at], YS[at]);
        }
        Print.values(summary, line.getSlope(), line.getRSquare(), line.getSlopeConfidenceInterval());
        Print.values(new PearsonsCorrelation().correlation(XS, YS), new TTest().tTest(XS, YS));
    }

    static void distributions() {
        RandomGenerator random = new MersenneTwister(42);
        for (RealDistribution real : new RealDistribution[] {new NormalDistribution(random, 1, 2),
            new GammaDistribution(random, 2, 3), new BetaDistribution(random, 2, 5), new TDistribution(random, 7)}) {
            Print.values(real.density(0.4), real.cumulativeProbability(0.4), real.inverseCumulativeProbability(0.9),
                    real.sample(2));
        }
        Print.values(new BinomialDistribution(20, 0.3).probability(6), new PoissonDistribution(4).probability(2));
        Print.values(new Well19937c(1).nextGaussian(), new RandomDataGenerator(random).nextPermutation(6, 6));
    }

    static void functions() {
        for (double x : new double[] {0.3, 2.5, 1e9}) {
            Print.values(FastMath.sin(x), FastMath.tan(x), FastMath.exp(-x), FastMath.log(x), FastMath.pow(x, 1.7),
                    FastMath.atan2(x, 2), FastMath.cbrt(x), FastMath.tanh(x));
        }
        Print.values(CombinatoricsUtils.binomialCoefficient(40, 20), Primes.primeFactors(360360));
        Print.values(new BigFraction(1, 3).add(new BigFraction(0.125)).pow(9), Precision.round(2.675, 2));
        Print.values(new Complex(1, 2).exp().sqrt(),
                new FastFourierTransformer(DftNormalization.STANDARD).transform(YS, TransformType.FORWARD));
        Print.values(new Rotation(Vector3D.PLUS_K, 1, RotationConvention.VECTOR_OPERATOR)
                .applyTo(new Vector3D(1, 2, 3)).toArray());
    }

    static void solvers() {
        UnivariateFunction function = x -> FastMath.cos(x) - x;
        Print.values(new BrentSolver().solve(100, function, 0, 1), new BisectionSolver().solve(100, function, 0, 1));
        Print.values((Object) new LaguerreSolver().solveAllComplex(new double[] {-6, 11, -6, 1}, 0.5, 1000));
        Print.values(new SimpsonIntegrator().integrate(10_000, function, 0, 2));
        Print.values(new SplineInterpolator().interpolate(XS, YS).value(2.5));
        WeightedObservedPoints points = new WeightedObservedPoints();
        for (int at = 0; at < XS.length; at++) {
            points.add(XS[at], YS[at]);
        }
        Print.values(PolynomialCurveFitter.create(2).fit(points.toList()));
        PointValuePair best = new SimplexSolver().optimize(new LinearObjectiveFunction(new double[] {3, 5}, 0),
                new LinearConstraintSet(new LinearConstraint(new double[] {1, 2}, Relationship.LEQ, 14),
                        new LinearConstraint(new double[] {3, 1}, Relationship.LEQ, 18)),
                GoalType.MAXIMIZE, new NonNegativeConstraint(true));
        Print.values(best.getPoint(), best.getValue());
    }

    static void errors() {
        Print.failure(() -> MatrixUtils.inverse(MatrixUtils.createRealMatrix(2, 3)));
        Print.failure(() -> new BrentSolver().solve(100, x -> x * x + 1, 0, 1500.5));
        Print.failure(() -> new NormalDistribution(0, -1));
    }
}
