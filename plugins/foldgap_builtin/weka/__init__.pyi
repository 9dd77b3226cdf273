from .estimators import J48 as J48, SMO as SMO, DecisionStump as DecisionStump, NaiveBayes as NaiveBayes, OneR as OneR
