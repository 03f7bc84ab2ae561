"""Names that real tables give their columns. Many look like an identifier, a mark, a score or a count."""

_TEXT = """
age sex gender income salary balance amount price cost fee tax tip total discount quantity units revenue
days_since_covid covid had_covid long_covid amount_paid paid unpaid prepaid medicaid first_aid bid
highest_bid uric_acid citric_acid lipid fluid liquid solid valid is_valid grid off_grid hybrid rapid humid
arid orchid pyramid squid kid kids num_kids android steroid opioid thyroid typhoid madrid david candid vivid
timid lid mid num_device_ids n_ids distinct_ip_ids count_user_ids ids_seen id_checks id_verified has_id
valid_id_shown id ID uid uuid guid identifier customer_id customerID user_id userid patient_id PatientNo
subject_id account_id store_id product_id order_id session_id device_id machine_id household_id loan_id
card_number account_number policy_no member_no custno cc_num phone_number petid parcelid id_cliente
hospital_id zip_code area_code customer client patient subject user member person participant borrower
student visitor buyer donor account household employee player speaker driver company firm loan card policy
contract device family machine phone customers users members patients customer_age customer_type account_age
user_rating family_size loan_amount atomic_number number number_of_rooms house_number floor_no line_no
item_no nr num code status_code error_code key musical_key index body_mass_index price_index uv_index
glycemic_index idx row seat_row serial ref reference train bus car tram plane ferry walk training
training_hours trained test tests blood_test test_result testing test_score pre_test post_test stress_test
validation validated val dev development eval evaluation holdout oot is_test in_train split splits
stock_split split_payment partition set sets subset sample sample_size dataset role fold folds usage cohort
seed rep reps repeat iteration cv resample fit build learning calibration tune score scores credit_score
math_score apgar_score pain_score risk risk_factor risk_level prob probability p p_value pred predicted
prediction predator prednisone premium logit odds margin gross_margin confidence consumer_confidence
propensity likelihood pd hat oof scored goals_scored underscore probation output guess label labels class
ticket_class target sales_target outcome response truth actual y_position result status quality event
default churn fraud diagnosis species decision error errors correct match matches n N count counts cnt freq
frequency cases rows n_rows visit_count word_count platelet_count num_cases weight weights wt wgt w
birth_weight weight_kg net_weight sample_weight fnlwgt pw height width length depth time timestamp day days
week month year period step steps hour t ts duration tenure cycle cycles epoch date_diff lat lon region
country state city district zone branch channel segment category type brand model plan source pulse glucose
insulin cholesterol pressure temperature humidity speed distance altitude voltage current power rating rank
level grade stage size volume area density ratio rate share percent mean median max min std sum x x1 x2 x3
V1 V2 f0 feature_1 col_3 A B C 0 1 2 Unnamed email name token hash username pid mrn ssn sk pat
"""
NAMES = _TEXT.split()
