select
    property_id,
    year_built,
    upper(property_type) as property_type,
    gross_internal_area  as floor_area,
    bedrooms,
    bathrooms
from {{ source('pas', 'properties') }}
